import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 2.8))
ax.barh(["Price of the subscription", "Missing features", "Slow support"], [41, 26, 12])
ax.set_xlabel("Answers")
fig.savefig("figure.png")
