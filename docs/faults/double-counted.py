import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("visitors.csv")
fig, ax = plt.subplots(figsize=(4, 2.8), layout="constrained")
sites = df  # instead: sites = df[df["site"] != "Total"]
sites.groupby("year")["visitors"].sum().plot.bar(rot=0)
ax.set(xlabel="Year", ylabel="Total visitors")
fig.savefig("figure.png")
