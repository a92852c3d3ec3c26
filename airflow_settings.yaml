# In the Astro CLI's format. `netgent airflow up` and `netgent airflow apply` read it too.
airflow:
  pools:
    - pool_name: netgent_media
      pool_slot: 2
      pool_description: Runs that play video or audio. Allow a core for each.
    - pool_name: netgent_browser
      pool_slot: 2
      pool_description: All other runs.
  connections: []
  variables: []
