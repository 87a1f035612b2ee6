import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.bar(["A", "B", "C"], [12, 95, 18])
ax.set(xlabel="Site", ylabel="Faults", ylim=(0, 25))  # instead: ax.set(xlabel="Site", ylabel="Faults")
fig.savefig("figure.png")
