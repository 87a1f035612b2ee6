import matplotlib.pyplot as plt
import numpy as np

x, y = np.random.default_rng(0).normal(size=(2, 20_000))
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.scatter(x, y)  # instead: ax.scatter(x, y, s=3, alpha=0.1, linewidths=0)
ax.set(xlabel="Before", ylabel="After")
fig.savefig("figure.png")
