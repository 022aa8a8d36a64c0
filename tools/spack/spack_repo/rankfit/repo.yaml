repo:
  namespace: rankfit
  api: v2.0
