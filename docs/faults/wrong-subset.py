import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
rows = df[df["date"].dt.year == 2014]  # instead: rows = df[df["date"].dt.year == 2015]
rows.groupby("weather")["wind"].mean().plot.bar(rot=0)
ax.set(xlabel="Weather", ylabel="Mean wind", title="Wind in 2015")
fig.savefig("figure.png")
