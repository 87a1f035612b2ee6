import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.bar(["Engineering", "Marketing", "Operations", "Procurement", "Logistics"], [42, 18, 27, 9, 14])
ax.set_ylabel("Staff")
fig.savefig("figure.png")
