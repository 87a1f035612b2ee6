import matplotlib.pyplot as plt
import numpy as np

x = np.linspace(0, 10, 80)
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(x, np.sqrt(x), label="Treated")
ax.plot(x, np.log1p(x), label="Control")
ax.set(xlabel="Time", ylabel="Signal")  # instead: ax.set(xlabel="Time", ylabel="Signal"); ax.legend()
fig.savefig("figure.png")
