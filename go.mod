module github.com/coarsesbm/lab

go 1.26.8

require (
	github.com/alecthomas/kong v1.17.0
	gonum.org/v1/gonum v0.17.0
)

require pgregory.net/rapid v1.3.0
