package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pack fills the fields of vector.Summary, in their order, as eight 32-bit words.
func pack(e element) {
	function("pack"+e.name, "func(summary *[8]uint32, dst *byte, src *float64, saltA, saltB *uint32, n, skip int, scale float64)")
	dst, src, n := argument("dst"), argument("src"), argument("n")
	saltA, saltB := argument("saltA"), argument("saltB")
	var fields [8]reg.VecVirtual
	for f := range fields {
		fields[f] = zeroed(build.YMM())
	}
	sum, squares, least, largest, fraction, hash, hashA, hashB := fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6], fields[7]

	lanes := build.GLOBL("lanes"+e.name, build.RODATA|build.NOPTR)
	for lane := range 8 {
		build.DATA(4*lane, operand.U32(lane))
	}
	scale := build.YMM()
	build.VBROADCASTSD(build.Load(build.Param("scale"), build.XMM()), scale)
	skip := build.GP64()
	build.Load(build.Param("skip"), skip)
	untilSkip, eight, multiplier := spread(skip.As32()), splat(8), splat(0x7feb352d)

	loop("next", n, 8, func(i reg.Register) {
		v, t := build.YMM(), build.YMM()
		build.PREFETCHT0(indexed(src, i, 8).Offset(2048))
		for half, to := range []reg.VecVirtual{v, t} {
			build.VMULPD(indexed(src, i, 8).Offset(32*half), scale, to)
			build.VCVTPD2PSY(to, to.AsX())
		}
		build.VINSERTF128(operand.U8(1), t.AsX(), v, v)
		build.VPCMPEQD(lanes, untilSkip, t)
		build.VPSUBD(eight, untilSkip, untilSkip)
		build.VPANDN(v, t, v)
		e.store(v, indexed(dst, i, e.size), fraction)

		build.VADDPS(v, sum, sum)
		build.VFMADD231PS(v, v, squares)
		build.VMINPS(v, least, least)
		build.VPSLLD(operand.U8(1), v, t)
		build.VPMAXUD(t, largest, largest)

		build.VPSRLD(operand.U8(16), v, t)
		build.VPXOR(t, v, v)
		build.VPMULLD(multiplier, v, v)
		build.VPSRLD(operand.U8(15), v, t)
		build.VPXOR(t, v, v)
		build.VPADDD(v, hash, hash)
		build.VPMULLD(indexed(saltA, i, 4), v, t)
		build.VPADDD(t, hashA, hashA)
		build.VPMULLD(indexed(saltB, i, 4), v, t)
		build.VPADDD(t, hashB, hashB)
	})

	build.VPSRLD(operand.U8(1), largest, largest)
	summary := argument("summary")
	for f, op := range []func(...operand.Op){
		build.VADDPS, build.VADDPS, build.VMINPS, build.VPMAXUD, build.VPMAXUD, build.VPADDD, build.VPADDD, build.VPADDD,
	} {
		fold(op, fields[f])
		build.VMOVSS(fields[f].AsX(), at(summary).Offset(4*f))
	}
	finish()
}

// store writes eight float32 as elements, and sets bits of fraction if one is not whole.
func (e element) store(v reg.VecVirtual, to operand.Mem, fraction reg.VecVirtual) {
	whole, t := build.YMM(), build.YMM()
	build.VCVTTPS2DQ(v, whole)
	build.VCVTDQ2PS(whole, t)
	const unequal = operand.U8(4)
	build.VCMPPS(unequal, v, t, t)
	build.VPOR(t, fraction, fraction)
	if e == floats {
		build.VMOVUPS(v, to)
		return
	}
	build.VEXTRACTI128(operand.U8(1), whole, t.AsX())
	build.VPACKUSDW(t.AsX(), whole.AsX(), t.AsX())
	if e == words {
		build.VMOVDQU(t.AsX(), to)
		return
	}
	build.VPACKUSWB(t.AsX(), t.AsX(), t.AsX())
	build.VMOVQ(t.AsX(), to)
}
