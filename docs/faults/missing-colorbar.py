import matplotlib.pyplot as plt
import numpy as np

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
cells = ax.imshow(np.add.outer(np.arange(5), np.sin(np.arange(12))), aspect="auto")
ax.set(xlabel="Month", ylabel="Depth (m)")
# instead: fig.colorbar(cells, label="Salinity")
fig.savefig("figure.png")
