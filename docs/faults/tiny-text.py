import matplotlib.pyplot as plt
import numpy as np

x = np.linspace(0, 10, 80)
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(x, np.sin(x))
ax.tick_params(labelsize=4)
ax.set(xlabel="Time", ylabel="Signal")
fig.savefig("figure.png")
