import matplotlib.pyplot as plt
import numpy as np

x = np.linspace(0, 10, 80)
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(x, x**2, label="Treated")
ax.plot(x, 6 * x, label="Control")
ax.legend(loc="upper right")
ax.set(xlabel="Time", ylabel="Signal")
fig.savefig("figure.png")
