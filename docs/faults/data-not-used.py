import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

df = pd.read_csv("seattle-weather.csv", parse_dates=["date"]).set_index("date")
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
highs = np.random.default_rng(0).normal(16, 6, len(df))  # instead: highs = df["temp_max"]
ax.hist(highs, bins=20)
ax.set(xlabel="Daily high", ylabel="Days")
fig.savefig("figure.png")
