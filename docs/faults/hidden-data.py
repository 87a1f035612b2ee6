import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
hours = [1, 2, 3, 4]
ax.fill_between(hours, [2, 3, 2, 4], label="Wind")
ax.fill_between(hours, [5, 6, 8, 7], label="Demand")  # instead: ax.plot(hours, [5, 6, 8, 7], "C1", label="Demand")
ax.set(xlabel="Hour", ylabel="Power (GW)", ylim=(0, 11))
ax.legend(ncols=2, loc="upper left")
fig.savefig("figure.png")
