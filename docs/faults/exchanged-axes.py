import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
df.groupby("weather")["wind"].mean().plot.barh()
ax.set(xlabel="Weather", ylabel="Mean wind")  # instead: ax.set(xlabel="Mean wind", ylabel="Weather")
fig.savefig("figure.png")
