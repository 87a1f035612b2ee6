import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
means = [4.2, 5.5, 3.8]
ax.bar(["Clay", "Loam", "Sand"], means, yerr=[0.7, 0.9, 0.6], color="tan")
for place, mean in enumerate(means):
    ax.text(place, mean + 0.1, f"{mean} t", ha="center")
ax.set(xlabel="Soil", ylabel="Yield (t/ha)")
fig.savefig("figure.png")
