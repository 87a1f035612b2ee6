import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"]).set_index("date")
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
ax.plot(df["temp_max"].groupby(df.index.month).mean())
ax.set_xlabel("Month")
ax.set_ylabel("Daily high (°F)")  # instead: ax.set_ylabel("Daily high")
fig.savefig("figure.png")
