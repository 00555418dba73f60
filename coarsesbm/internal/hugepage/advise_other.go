//go:build !linux

package hugepage

func adviseHuge([]byte) {}

func mapNow([]byte) {}
