import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
by_weather = df.groupby("weather")["precipitation"]
by_weather.sum().plot.bar(rot=0)  # instead: by_weather.mean().plot.bar(rot=0)
ax.set(xlabel="Weather", ylabel="Mean precipitation")
fig.savefig("figure.png")
