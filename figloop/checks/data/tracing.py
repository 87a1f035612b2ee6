class Tracing:
    pass
