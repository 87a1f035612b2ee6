import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
levels = ["12.4", "9.8", "15.1", "7.3", "22.6"]
ax.plot([1, 2, 3, 4, 5], levels, marker="o")
ax.set(xlabel="Day", ylabel="Level")
fig.savefig("figure.png")
