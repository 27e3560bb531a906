uint8 LEFT=0
uint8 RIGHT=1
uint8 RAISED=0
uint8 DROPPED=1
uint8 wheel
uint8 state
