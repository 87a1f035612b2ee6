import matplotlib.pyplot as plt

fig, axes = plt.subplots(1, 2, figsize=(4, 2.8))
fig.subplots_adjust(left=0.22, bottom=0.18, wspace=0.1)
for ax in axes:
    ax.plot([1, 2, 3], [1200, 3400, 2100])
    ax.set_xlabel("Week")
axes[0].set_ylabel("Visits")
fig.savefig("figure.png")
