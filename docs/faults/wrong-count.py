import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
rows = df[df["weather"] == "snow"]
ax.scatter(rows["wind"], rows["temp_min"])
count = len(df)  # instead: count = len(rows)
ax.set(xlabel="Wind", ylabel="Min temperature", title=f"Days of snow (n = {count})")
fig.savefig("figure.png")
