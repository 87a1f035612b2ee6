import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
means = df.groupby("weather")["wind"].mean()
ranked = means.sort_values()
bars = ax.bar(ranked.index, ranked)
ax.bar_label(bars, means.round(2))  # instead: ax.bar_label(bars, ranked.round(2))
ax.set(xlabel="Weather", ylabel="Mean wind", ylim=(0, 5))
fig.savefig("figure.png")
