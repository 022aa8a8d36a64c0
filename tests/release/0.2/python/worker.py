# python worker.py
import rankfit

me = rankfit.near(0)
me.apply()
print(me)
