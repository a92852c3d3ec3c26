"""`python -m benchmarks._nfstream CAPTURE statistics|dissection`: the peer's whole job.

It only counts the flows, where NetGent also writes them to a file.
"""

import sys

from nfstream import NFStreamer

if __name__ == "__main__":
    path, mode = sys.argv[1:]
    dissections = {"n_dissections": 0} if mode == "statistics" else {}
    flows = NFStreamer(path, statistical_analysis=True, splt_analysis=30, **dissections)
    print(sum(flow.bidirectional_packets for flow in flows))
