# Every file in this folder becomes a DAG, which starts out paused.
# This one needs the lab's site: netgent lab up streambox
name: daily-video
schedule: "@daily"
workflows: [video-on-demand/sports-replay]
inputs: {sports-replay: viewers.csv}
conditions:
  fibre: {}
  dsl: {down: 8Mbit, up: 1Mbit, rtt: 40ms, loss: 0.5%}
runs_per_cell: 10
max_parallel: {streambox: 2}
pools: {video-on-demand: netgent_media, default: netgent_browser}
