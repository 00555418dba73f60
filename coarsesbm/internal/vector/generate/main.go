// Command generate writes the vector package's assembly. Run it with go generate.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// element is one of the types that a weight is stored in.
type element struct {
	name string
	size int
}

var (
	bytes  = element{"Bytes", 1}
	words  = element{"Words", 2}
	floats = element{"Floats", 4}
)

func main() {
	build.ConstraintExpr("!purego")
	for _, e := range []element{bytes, words, floats} {
		dots(e, avx2)
		dots(e, avx512)
		addScaled(e)
		pack(e)
	}
	combine()
	exponentiate()
	build.Generate()
}

// load reads one register of elements as float32.
func (e element) load(from operand.Mem, to reg.VecVirtual) {
	switch e {
	case floats:
		build.VMOVUPS(from, to)
		return
	case bytes:
		build.VPMOVZXBD(from, to)
	case words:
		build.VPMOVZXWD(from, to)
	}
	build.VCVTDQ2PS(to, to)
}

func function(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

func argument(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func at(base reg.Register) operand.Mem { return operand.Mem{Base: base} }

func indexed(base, index reg.Register, size int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: uint8(size)}
}

// loop emits: for i := 0; i < n; i += step { body(i) }, for n > 0.
func loop(label string, n reg.Register, step int, body func(i reg.Register)) {
	i := build.GP64()
	build.XORQ(i, i)
	build.Label(label)
	body(i)
	build.ADDQ(operand.U8(step), i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef(label))
}

func zeroed(v reg.VecVirtual) reg.VecVirtual {
	build.VXORPS(v, v, v)
	return v
}

// splat returns a register with the same 32 bits in each of its eight lanes.
func splat(bits uint32) reg.VecVirtual {
	scalar := build.GP32()
	build.MOVL(operand.U32(bits), scalar)
	return spread(scalar)
}

func spread(scalar reg.Register) reg.VecVirtual {
	v := build.YMM()
	build.VMOVD(scalar, v.AsX())
	build.VPBROADCASTD(v.AsX(), v)
	return v
}

// fold leaves the reduction of v's eight lanes by op in every lane.
func fold(op func(...operand.Op), v reg.VecVirtual) {
	other := build.YMM()
	build.VPERM2F128(operand.U8(1), v, v, other)
	op(other, v, v)
	for _, order := range []operand.U8{0b01_00_11_10, 0b10_11_00_01} {
		build.VPSHUFD(order, v, other)
		op(other, v, v)
	}
}
