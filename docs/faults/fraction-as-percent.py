import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
shares = df["weather"].value_counts(normalize=True)
ax.bar(shares.index, shares)  # instead: ax.bar(shares.index, 100 * shares)
ax.set(xlabel="Weather", ylabel="Days (%)")
fig.savefig("figure.png")
