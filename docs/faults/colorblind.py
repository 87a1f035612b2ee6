import matplotlib.pyplot as plt
import numpy as np

x = np.linspace(0, 10, 80)
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(x, np.sqrt(x), color="#b8542c", label="Treated")
ax.plot(x, np.log1p(x), color="#5a8a1e", label="Control")  # instead: ax.plot(x, np.log1p(x), label="Control")
ax.legend()
ax.set(xlabel="Time", ylabel="Signal")
fig.savefig("figure.png")
