import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
rows = df  # instead: rows = df.groupby("weather", as_index=False)["precipitation"].sum()
ax.bar(rows["weather"], rows["precipitation"])
ax.set(xlabel="Weather", ylabel="Total precipitation")
fig.savefig("figure.png")
