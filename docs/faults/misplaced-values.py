import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
means = df.groupby("weather")["wind"].mean()
ax.bar(df["weather"].unique(), means)  # instead: ax.bar(means.index, means)
ax.set(xlabel="Weather", ylabel="Mean wind")
fig.savefig("figure.png")
