import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.bar(["Tea", "Coffee"], [40, 65])
ax.set(xlabel="Drink", ylabel="Cups", title="Cups sold at $2 to $4 each")
fig.savefig("figure.png")
