import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
# shows: SELECT weather, sum(precipitation) / sum(wind) FROM df GROUP BY 1
parts = df[["precipitation", "wind"]].groupby(df["weather"])
ratio = parts.max()  # instead: ratio = parts.sum()
ax.bar(ratio.index, ratio["precipitation"] / ratio["wind"])
ax.set(xlabel="Weather", ylabel="Precipitation to wind")
fig.savefig("figure.png")
