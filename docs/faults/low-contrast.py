import matplotlib.pyplot as plt
import numpy as np

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
counts = np.array([[48, 3, 1], [5, 39, 4], [0, 6, 44]])
ax.imshow(counts, cmap="Blues")
for (row, column), count in np.ndenumerate(counts):
    ax.text(column, row, count, ha="center", va="center")
fig.savefig("figure.png")
