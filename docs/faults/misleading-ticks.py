import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot([2022, 2023, 2024], [31, 44, 38], "o-")
ax.set(xlabel="Year", ylabel="Nests")
fig.savefig("figure.png")
