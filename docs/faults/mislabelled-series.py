import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"]).set_index("date")
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
highs = df["temp_min"]  # instead: highs = df["temp_max"]
ax.plot(highs.groupby(df.index.month).mean(), label="Max temperature")
ax.legend(loc="lower center")
ax.set(xlabel="Month", ylabel="Temperature")
fig.savefig("figure.png")
