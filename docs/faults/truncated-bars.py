import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.bar(["A", "B", "C"], [91, 93, 94])
ax.set(ylim=(90, 95), ylabel="Score")
fig.savefig("figure.png")
