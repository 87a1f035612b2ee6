import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
(df.groupby("weather")["precipitation"].sum() / 1000).plot.bar(rot=0)
unit = "millions"  # instead: unit = "thousands"
ax.set(xlabel="Weather", ylabel=f"Total precipitation ({unit})")
fig.savefig("figure.png")
