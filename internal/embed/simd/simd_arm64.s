#include "textflag.h"

#define BIAS(w, x, y, z) VLD1R.P 4(R3), [w.S4]; VMOV w.B16, x.B16; VMOV w.B16, y.B16; VMOV w.B16, z.B16
#define ROW(at, w, x, y, z) \
	VLD1R (at), [V20.S4]; ADD R6<<2, at; \
	VFMLA V20.S4, V16.S4, w.S4; VFMLA V20.S4, V17.S4, x.S4; \
	VFMLA V20.S4, V18.S4, y.S4; VFMLA V20.S4, V19.S4, z.S4
#define STORE(w, x, y, z) VST1 [w.S4, x.S4, y.S4, z.S4], (R0); ADD R4<<2, R0

TEXT ·tileNEON(SB), NOSPLIT, $0-72
	MOVD out+0(FP), R0
	MOVD a+8(FP), R1
	MOVD b+16(FP), R2
	MOVD bias+24(FP), R3
	MOVD outStride+32(FP), R4
	MOVD aRowStride+40(FP), R5
	MOVD aColStride+48(FP), R6
	MOVD bStride+56(FP), R7
	MOVD depth+64(FP), R8
	ADD  R5<<2, R1, R9
	ADD  R5<<2, R9, R10
	ADD  R5<<2, R10, R11
	BIAS(V0, V1, V2, V3)
	BIAS(V4, V5, V6, V7)
	BIAS(V8, V9, V10, V11)
	BIAS(V12, V13, V14, V15)

loop:
	VLD1 (R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	ADD  R7<<2, R2
	ROW(R1, V0, V1, V2, V3)
	ROW(R9, V4, V5, V6, V7)
	ROW(R10, V8, V9, V10, V11)
	ROW(R11, V12, V13, V14, V15)
	SUBS $1, R8
	BNE  loop

	STORE(V0, V1, V2, V3)
	STORE(V4, V5, V6, V7)
	STORE(V8, V9, V10, V11)
	STORE(V12, V13, V14, V15)
	RET
