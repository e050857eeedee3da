weft_add_tests(gpualign_tests gpualign_io .)
