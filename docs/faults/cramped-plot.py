import matplotlib.pyplot as plt

plt.rcParams["font.size"] = 19
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.barh(["Northern Highlands", "South Coast"], [3, 5])
ax.set(xlabel="Days", ylabel="Area")
fig.savefig("figure.png")
