"""The experiments of Choi, Lee and Koo: Tables 4 to 8 and Figure 1."""
