#include "textflag.h"

// Both tiles keep their sums in registers, two for each row. A step loads one
// row of b and adds it, scaled by one element of a, to each row's sums.
#define BIAS(offset, x, y) VBROADCASTSS offset(DX), x; VMOVAPS x, y
#define ROW(at, scale, left, right, x, y) \
	VBROADCASTSS at, scale; VFMADD231PS left, scale, x; VFMADD231PS right, scale, y
#define STORE(x, y, half) VMOVUPS x, (DI); VMOVUPS y, half(DI); LEAQ (DI)(R8*4), DI

TEXT ·tileAVX512(SB), NOSPLIT, $0-72
	MOVQ out+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	MOVQ bias+24(FP), DX
	MOVQ outStride+32(FP), R8
	MOVQ aRowStride+40(FP), R9
	MOVQ aColStride+48(FP), R10
	MOVQ bStride+56(FP), R11
	MOVQ depth+64(FP), CX
	SHLQ $2, R9
	LEAQ (R9)(R9*2), R12
	LEAQ (SI)(R9*4), AX
	BIAS(0, Z0, Z1)
	BIAS(4, Z2, Z3)
	BIAS(8, Z4, Z5)
	BIAS(12, Z6, Z7)
	BIAS(16, Z8, Z9)
	BIAS(20, Z10, Z11)
	BIAS(24, Z12, Z13)
	BIAS(28, Z14, Z15)

	PCALIGN $64
loop:
	VMOVUPS (BX), Z16
	VMOVUPS 64(BX), Z17
	ROW((SI), Z18, Z16, Z17, Z0, Z1)
	ROW((SI)(R9*1), Z19, Z16, Z17, Z2, Z3)
	ROW((SI)(R9*2), Z18, Z16, Z17, Z4, Z5)
	ROW((SI)(R12*1), Z19, Z16, Z17, Z6, Z7)
	ROW((AX), Z18, Z16, Z17, Z8, Z9)
	ROW((AX)(R9*1), Z19, Z16, Z17, Z10, Z11)
	ROW((AX)(R9*2), Z18, Z16, Z17, Z12, Z13)
	ROW((AX)(R12*1), Z19, Z16, Z17, Z14, Z15)
	LEAQ (SI)(R10*4), SI
	LEAQ (AX)(R10*4), AX
	LEAQ (BX)(R11*4), BX
	DECQ CX
	JNZ  loop

	STORE(Z0, Z1, 64)
	STORE(Z2, Z3, 64)
	STORE(Z4, Z5, 64)
	STORE(Z6, Z7, 64)
	STORE(Z8, Z9, 64)
	STORE(Z10, Z11, 64)
	STORE(Z12, Z13, 64)
	STORE(Z14, Z15, 64)
	VZEROUPPER
	RET

TEXT ·tileAVX2(SB), NOSPLIT, $0-72
	MOVQ out+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	MOVQ bias+24(FP), DX
	MOVQ outStride+32(FP), R8
	MOVQ aRowStride+40(FP), R9
	MOVQ aColStride+48(FP), R10
	MOVQ bStride+56(FP), R11
	MOVQ depth+64(FP), CX
	SHLQ $2, R9
	LEAQ (R9)(R9*2), R12
	BIAS(0, Y0, Y1)
	BIAS(4, Y2, Y3)
	BIAS(8, Y4, Y5)
	BIAS(12, Y6, Y7)

	PCALIGN $64
loop:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	ROW((SI), Y10, Y8, Y9, Y0, Y1)
	ROW((SI)(R9*1), Y11, Y8, Y9, Y2, Y3)
	ROW((SI)(R9*2), Y10, Y8, Y9, Y4, Y5)
	ROW((SI)(R12*1), Y11, Y8, Y9, Y6, Y7)
	LEAQ (SI)(R10*4), SI
	LEAQ (BX)(R11*4), BX
	DECQ CX
	JNZ  loop

	STORE(Y0, Y1, 32)
	STORE(Y2, Y3, 32)
	STORE(Y4, Y5, 32)
	STORE(Y6, Y7, 32)
	VZEROUPPER
	RET

TEXT ·dotsAVX2(SB), NOSPLIT, $0-40
	MOVQ     out+0(FP), DI
	MOVQ     query+8(FP), SI
	MOVQ     rows+16(FP), BX
	MOVQ     count+24(FP), CX
	MOVQ     width+32(FP), DX
	VPCMPEQW Y4, Y4, Y4
	VPABSW   Y4, Y4 // sixteen ones

row:
	VPXOR Y0, Y0, Y0
	XORQ  AX, AX

step:
	// VPMADDUBSW takes one unsigned operand, so the query's signs move to the row.
	VMOVDQU    (SI)(AX*1), Y1
	VMOVDQU    (BX)(AX*1), Y2
	VPSIGNB    Y1, Y2, Y2
	VPABSB     Y1, Y1
	VPMADDUBSW Y2, Y1, Y1
	VPMADDWD   Y4, Y1, Y1
	VPADDD     Y1, Y0, Y0
	ADDQ       $32, AX
	CMPQ       AX, DX
	JLT        step

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, (DI)
	ADDQ         $4, DI
	ADDQ         DX, BX
	DECQ         CX
	JNZ          row
	VZEROUPPER
	RET
