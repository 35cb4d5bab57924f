"""The speech-text cross-attention network of Anuprabha et al., and its experiments."""
