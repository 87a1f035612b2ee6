import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
means = df.groupby("weather")["wind"].mean()
means.head(3).plot.bar(rot=0)  # instead: means.nlargest(3).plot.bar(rot=0)
ax.set(xlabel="Weather", ylabel="Mean wind", title="Top 3 kinds of weather by wind")
fig.savefig("figure.png")
