name: demo
workflows: [video-on-demand/sports-replay, demo/help-centre]
inputs: {sports-replay: demo-profiles.csv}   # Ada's profile asks for the PIN, and Grace's does not
conditions: [fibre, dsl]
runs_per_cell: 2
