// The one list of Dalvik's 224 opcodes. Decoder, encoder, flow analyses, verifier and both tiers read it.

/** Named as in the specification: length in code units, register count, then the kind of extra operand. */
// biome-ignore format: grouped by length
export type Format =
  | "10x" | "12x" | "11n" | "11x" | "10t"
  | "20t" | "22x" | "21t" | "21s" | "21h" | "21c" | "23x" | "22b" | "22t" | "22s" | "22c"
  | "30t" | "32x" | "31i" | "31t" | "31c" | "35c" | "3rc"
  | "45cc" | "4rcc"
  | "51l";

/** What a register operand holds. "narrow" is an int or a float, and "wide" a long or a double. */
// biome-ignore format: grouped by width
export type OperandType =
  | "narrow" | "int" | "float" | "boolean" | "byte" | "char" | "short"
  | "wide" | "long" | "double"
  | "object" | "int-or-object";

export type Pool = "string" | "type" | "field" | "method" | "proto" | "call-site" | "method-handle";

/** Where control goes, exceptions aside. "branch" and "switch" may also fall through. */
export type Flow = "next" | "branch" | "switch" | "goto" | "return" | "throw";

interface Row {
  readonly code: number;
  readonly format: Format;
  readonly writes?: OperandType;
  readonly reads?: readonly OperandType[];
  readonly pool?: Pool;
  readonly flow?: Flow;
  readonly throws?: true;
}

const ROWS = {
  nop: { code: 0x00, format: "10x" },
  move: { code: 0x01, format: "12x", writes: "narrow", reads: ["narrow"] },
  "move/from16": { code: 0x02, format: "22x", writes: "narrow", reads: ["narrow"] },
  "move/16": { code: 0x03, format: "32x", writes: "narrow", reads: ["narrow"] },
  "move-wide": { code: 0x04, format: "12x", writes: "wide", reads: ["wide"] },
  "move-wide/from16": { code: 0x05, format: "22x", writes: "wide", reads: ["wide"] },
  "move-wide/16": { code: 0x06, format: "32x", writes: "wide", reads: ["wide"] },
  "move-object": { code: 0x07, format: "12x", writes: "object", reads: ["object"] },
  "move-object/from16": { code: 0x08, format: "22x", writes: "object", reads: ["object"] },
  "move-object/16": { code: 0x09, format: "32x", writes: "object", reads: ["object"] },
  "move-result": { code: 0x0a, format: "11x", writes: "narrow" },
  "move-result-wide": { code: 0x0b, format: "11x", writes: "wide" },
  "move-result-object": { code: 0x0c, format: "11x", writes: "object" },
  "move-exception": { code: 0x0d, format: "11x", writes: "object" },
  "return-void": { code: 0x0e, format: "10x", flow: "return" },
  return: { code: 0x0f, format: "11x", reads: ["narrow"], flow: "return" },
  "return-wide": { code: 0x10, format: "11x", reads: ["wide"], flow: "return" },
  "return-object": { code: 0x11, format: "11x", reads: ["object"], flow: "return" },
  "const/4": { code: 0x12, format: "11n", writes: "narrow" },
  "const/16": { code: 0x13, format: "21s", writes: "narrow" },
  const: { code: 0x14, format: "31i", writes: "narrow" },
  "const/high16": { code: 0x15, format: "21h", writes: "narrow" },
  "const-wide/16": { code: 0x16, format: "21s", writes: "wide" },
  "const-wide/32": { code: 0x17, format: "31i", writes: "wide" },
  "const-wide": { code: 0x18, format: "51l", writes: "wide" },
  "const-wide/high16": { code: 0x19, format: "21h", writes: "wide" },
  "const-string": { code: 0x1a, format: "21c", writes: "object", pool: "string", throws: true },
  "const-string/jumbo": { code: 0x1b, format: "31c", writes: "object", pool: "string", throws: true },
  "const-class": { code: 0x1c, format: "21c", writes: "object", pool: "type", throws: true },
  "monitor-enter": { code: 0x1d, format: "11x", reads: ["object"], throws: true },
  "monitor-exit": { code: 0x1e, format: "11x", reads: ["object"], throws: true },
  "check-cast": { code: 0x1f, format: "21c", reads: ["object"], pool: "type", throws: true },
  "instance-of": { code: 0x20, format: "22c", writes: "boolean", reads: ["object"], pool: "type", throws: true },
  "array-length": { code: 0x21, format: "12x", writes: "int", reads: ["object"], throws: true },
  "new-instance": { code: 0x22, format: "21c", writes: "object", pool: "type", throws: true },
  "new-array": { code: 0x23, format: "22c", writes: "object", reads: ["int"], pool: "type", throws: true },
  "filled-new-array": { code: 0x24, format: "35c", pool: "type", throws: true },
  "filled-new-array/range": { code: 0x25, format: "3rc", pool: "type", throws: true },
  "fill-array-data": { code: 0x26, format: "31t", reads: ["object"], throws: true },
  throw: { code: 0x27, format: "11x", reads: ["object"], flow: "throw", throws: true },
  goto: { code: 0x28, format: "10t", flow: "goto" },
  "goto/16": { code: 0x29, format: "20t", flow: "goto" },
  "goto/32": { code: 0x2a, format: "30t", flow: "goto" },
  "packed-switch": { code: 0x2b, format: "31t", reads: ["int"], flow: "switch" },
  "sparse-switch": { code: 0x2c, format: "31t", reads: ["int"], flow: "switch" },
  "cmpl-float": { code: 0x2d, format: "23x", writes: "int", reads: ["float", "float"] },
  "cmpg-float": { code: 0x2e, format: "23x", writes: "int", reads: ["float", "float"] },
  "cmpl-double": { code: 0x2f, format: "23x", writes: "int", reads: ["double", "double"] },
  "cmpg-double": { code: 0x30, format: "23x", writes: "int", reads: ["double", "double"] },
  "cmp-long": { code: 0x31, format: "23x", writes: "int", reads: ["long", "long"] },
  "if-eq": { code: 0x32, format: "22t", reads: ["int-or-object", "int-or-object"], flow: "branch" },
  "if-ne": { code: 0x33, format: "22t", reads: ["int-or-object", "int-or-object"], flow: "branch" },
  "if-lt": { code: 0x34, format: "22t", reads: ["int", "int"], flow: "branch" },
  "if-ge": { code: 0x35, format: "22t", reads: ["int", "int"], flow: "branch" },
  "if-gt": { code: 0x36, format: "22t", reads: ["int", "int"], flow: "branch" },
  "if-le": { code: 0x37, format: "22t", reads: ["int", "int"], flow: "branch" },
  "if-eqz": { code: 0x38, format: "21t", reads: ["int-or-object"], flow: "branch" },
  "if-nez": { code: 0x39, format: "21t", reads: ["int-or-object"], flow: "branch" },
  "if-ltz": { code: 0x3a, format: "21t", reads: ["int"], flow: "branch" },
  "if-gez": { code: 0x3b, format: "21t", reads: ["int"], flow: "branch" },
  "if-gtz": { code: 0x3c, format: "21t", reads: ["int"], flow: "branch" },
  "if-lez": { code: 0x3d, format: "21t", reads: ["int"], flow: "branch" },
  aget: { code: 0x44, format: "23x", writes: "narrow", reads: ["object", "int"], throws: true },
  "aget-wide": { code: 0x45, format: "23x", writes: "wide", reads: ["object", "int"], throws: true },
  "aget-object": { code: 0x46, format: "23x", writes: "object", reads: ["object", "int"], throws: true },
  "aget-boolean": { code: 0x47, format: "23x", writes: "boolean", reads: ["object", "int"], throws: true },
  "aget-byte": { code: 0x48, format: "23x", writes: "byte", reads: ["object", "int"], throws: true },
  "aget-char": { code: 0x49, format: "23x", writes: "char", reads: ["object", "int"], throws: true },
  "aget-short": { code: 0x4a, format: "23x", writes: "short", reads: ["object", "int"], throws: true },
  aput: { code: 0x4b, format: "23x", reads: ["narrow", "object", "int"], throws: true },
  "aput-wide": { code: 0x4c, format: "23x", reads: ["wide", "object", "int"], throws: true },
  "aput-object": { code: 0x4d, format: "23x", reads: ["object", "object", "int"], throws: true },
  "aput-boolean": { code: 0x4e, format: "23x", reads: ["boolean", "object", "int"], throws: true },
  "aput-byte": { code: 0x4f, format: "23x", reads: ["byte", "object", "int"], throws: true },
  "aput-char": { code: 0x50, format: "23x", reads: ["char", "object", "int"], throws: true },
  "aput-short": { code: 0x51, format: "23x", reads: ["short", "object", "int"], throws: true },
  iget: { code: 0x52, format: "22c", writes: "narrow", reads: ["object"], pool: "field", throws: true },
  "iget-wide": { code: 0x53, format: "22c", writes: "wide", reads: ["object"], pool: "field", throws: true },
  "iget-object": { code: 0x54, format: "22c", writes: "object", reads: ["object"], pool: "field", throws: true },
  "iget-boolean": { code: 0x55, format: "22c", writes: "boolean", reads: ["object"], pool: "field", throws: true },
  "iget-byte": { code: 0x56, format: "22c", writes: "byte", reads: ["object"], pool: "field", throws: true },
  "iget-char": { code: 0x57, format: "22c", writes: "char", reads: ["object"], pool: "field", throws: true },
  "iget-short": { code: 0x58, format: "22c", writes: "short", reads: ["object"], pool: "field", throws: true },
  iput: { code: 0x59, format: "22c", reads: ["narrow", "object"], pool: "field", throws: true },
  "iput-wide": { code: 0x5a, format: "22c", reads: ["wide", "object"], pool: "field", throws: true },
  "iput-object": { code: 0x5b, format: "22c", reads: ["object", "object"], pool: "field", throws: true },
  "iput-boolean": { code: 0x5c, format: "22c", reads: ["boolean", "object"], pool: "field", throws: true },
  "iput-byte": { code: 0x5d, format: "22c", reads: ["byte", "object"], pool: "field", throws: true },
  "iput-char": { code: 0x5e, format: "22c", reads: ["char", "object"], pool: "field", throws: true },
  "iput-short": { code: 0x5f, format: "22c", reads: ["short", "object"], pool: "field", throws: true },
  sget: { code: 0x60, format: "21c", writes: "narrow", pool: "field", throws: true },
  "sget-wide": { code: 0x61, format: "21c", writes: "wide", pool: "field", throws: true },
  "sget-object": { code: 0x62, format: "21c", writes: "object", pool: "field", throws: true },
  "sget-boolean": { code: 0x63, format: "21c", writes: "boolean", pool: "field", throws: true },
  "sget-byte": { code: 0x64, format: "21c", writes: "byte", pool: "field", throws: true },
  "sget-char": { code: 0x65, format: "21c", writes: "char", pool: "field", throws: true },
  "sget-short": { code: 0x66, format: "21c", writes: "short", pool: "field", throws: true },
  sput: { code: 0x67, format: "21c", reads: ["narrow"], pool: "field", throws: true },
  "sput-wide": { code: 0x68, format: "21c", reads: ["wide"], pool: "field", throws: true },
  "sput-object": { code: 0x69, format: "21c", reads: ["object"], pool: "field", throws: true },
  "sput-boolean": { code: 0x6a, format: "21c", reads: ["boolean"], pool: "field", throws: true },
  "sput-byte": { code: 0x6b, format: "21c", reads: ["byte"], pool: "field", throws: true },
  "sput-char": { code: 0x6c, format: "21c", reads: ["char"], pool: "field", throws: true },
  "sput-short": { code: 0x6d, format: "21c", reads: ["short"], pool: "field", throws: true },
  "invoke-virtual": { code: 0x6e, format: "35c", pool: "method", throws: true },
  "invoke-super": { code: 0x6f, format: "35c", pool: "method", throws: true },
  "invoke-direct": { code: 0x70, format: "35c", pool: "method", throws: true },
  "invoke-static": { code: 0x71, format: "35c", pool: "method", throws: true },
  "invoke-interface": { code: 0x72, format: "35c", pool: "method", throws: true },
  "invoke-virtual/range": { code: 0x74, format: "3rc", pool: "method", throws: true },
  "invoke-super/range": { code: 0x75, format: "3rc", pool: "method", throws: true },
  "invoke-direct/range": { code: 0x76, format: "3rc", pool: "method", throws: true },
  "invoke-static/range": { code: 0x77, format: "3rc", pool: "method", throws: true },
  "invoke-interface/range": { code: 0x78, format: "3rc", pool: "method", throws: true },
  "neg-int": { code: 0x7b, format: "12x", writes: "int", reads: ["int"] },
  "not-int": { code: 0x7c, format: "12x", writes: "int", reads: ["int"] },
  "neg-long": { code: 0x7d, format: "12x", writes: "long", reads: ["long"] },
  "not-long": { code: 0x7e, format: "12x", writes: "long", reads: ["long"] },
  "neg-float": { code: 0x7f, format: "12x", writes: "float", reads: ["float"] },
  "neg-double": { code: 0x80, format: "12x", writes: "double", reads: ["double"] },
  "int-to-long": { code: 0x81, format: "12x", writes: "long", reads: ["int"] },
  "int-to-float": { code: 0x82, format: "12x", writes: "float", reads: ["int"] },
  "int-to-double": { code: 0x83, format: "12x", writes: "double", reads: ["int"] },
  "long-to-int": { code: 0x84, format: "12x", writes: "int", reads: ["long"] },
  "long-to-float": { code: 0x85, format: "12x", writes: "float", reads: ["long"] },
  "long-to-double": { code: 0x86, format: "12x", writes: "double", reads: ["long"] },
  "float-to-int": { code: 0x87, format: "12x", writes: "int", reads: ["float"] },
  "float-to-long": { code: 0x88, format: "12x", writes: "long", reads: ["float"] },
  "float-to-double": { code: 0x89, format: "12x", writes: "double", reads: ["float"] },
  "double-to-int": { code: 0x8a, format: "12x", writes: "int", reads: ["double"] },
  "double-to-long": { code: 0x8b, format: "12x", writes: "long", reads: ["double"] },
  "double-to-float": { code: 0x8c, format: "12x", writes: "float", reads: ["double"] },
  "int-to-byte": { code: 0x8d, format: "12x", writes: "byte", reads: ["int"] },
  "int-to-char": { code: 0x8e, format: "12x", writes: "char", reads: ["int"] },
  "int-to-short": { code: 0x8f, format: "12x", writes: "short", reads: ["int"] },
  "add-int": { code: 0x90, format: "23x", writes: "int", reads: ["int", "int"] },
  "sub-int": { code: 0x91, format: "23x", writes: "int", reads: ["int", "int"] },
  "mul-int": { code: 0x92, format: "23x", writes: "int", reads: ["int", "int"] },
  "div-int": { code: 0x93, format: "23x", writes: "int", reads: ["int", "int"], throws: true },
  "rem-int": { code: 0x94, format: "23x", writes: "int", reads: ["int", "int"], throws: true },
  "and-int": { code: 0x95, format: "23x", writes: "int", reads: ["int", "int"] },
  "or-int": { code: 0x96, format: "23x", writes: "int", reads: ["int", "int"] },
  "xor-int": { code: 0x97, format: "23x", writes: "int", reads: ["int", "int"] },
  "shl-int": { code: 0x98, format: "23x", writes: "int", reads: ["int", "int"] },
  "shr-int": { code: 0x99, format: "23x", writes: "int", reads: ["int", "int"] },
  "ushr-int": { code: 0x9a, format: "23x", writes: "int", reads: ["int", "int"] },
  "add-long": { code: 0x9b, format: "23x", writes: "long", reads: ["long", "long"] },
  "sub-long": { code: 0x9c, format: "23x", writes: "long", reads: ["long", "long"] },
  "mul-long": { code: 0x9d, format: "23x", writes: "long", reads: ["long", "long"] },
  "div-long": { code: 0x9e, format: "23x", writes: "long", reads: ["long", "long"], throws: true },
  "rem-long": { code: 0x9f, format: "23x", writes: "long", reads: ["long", "long"], throws: true },
  "and-long": { code: 0xa0, format: "23x", writes: "long", reads: ["long", "long"] },
  "or-long": { code: 0xa1, format: "23x", writes: "long", reads: ["long", "long"] },
  "xor-long": { code: 0xa2, format: "23x", writes: "long", reads: ["long", "long"] },
  "shl-long": { code: 0xa3, format: "23x", writes: "long", reads: ["long", "int"] },
  "shr-long": { code: 0xa4, format: "23x", writes: "long", reads: ["long", "int"] },
  "ushr-long": { code: 0xa5, format: "23x", writes: "long", reads: ["long", "int"] },
  "add-float": { code: 0xa6, format: "23x", writes: "float", reads: ["float", "float"] },
  "sub-float": { code: 0xa7, format: "23x", writes: "float", reads: ["float", "float"] },
  "mul-float": { code: 0xa8, format: "23x", writes: "float", reads: ["float", "float"] },
  "div-float": { code: 0xa9, format: "23x", writes: "float", reads: ["float", "float"] },
  "rem-float": { code: 0xaa, format: "23x", writes: "float", reads: ["float", "float"] },
  "add-double": { code: 0xab, format: "23x", writes: "double", reads: ["double", "double"] },
  "sub-double": { code: 0xac, format: "23x", writes: "double", reads: ["double", "double"] },
  "mul-double": { code: 0xad, format: "23x", writes: "double", reads: ["double", "double"] },
  "div-double": { code: 0xae, format: "23x", writes: "double", reads: ["double", "double"] },
  "rem-double": { code: 0xaf, format: "23x", writes: "double", reads: ["double", "double"] },
  "add-int/2addr": { code: 0xb0, format: "12x", writes: "int", reads: ["int", "int"] },
  "sub-int/2addr": { code: 0xb1, format: "12x", writes: "int", reads: ["int", "int"] },
  "mul-int/2addr": { code: 0xb2, format: "12x", writes: "int", reads: ["int", "int"] },
  "div-int/2addr": { code: 0xb3, format: "12x", writes: "int", reads: ["int", "int"], throws: true },
  "rem-int/2addr": { code: 0xb4, format: "12x", writes: "int", reads: ["int", "int"], throws: true },
  "and-int/2addr": { code: 0xb5, format: "12x", writes: "int", reads: ["int", "int"] },
  "or-int/2addr": { code: 0xb6, format: "12x", writes: "int", reads: ["int", "int"] },
  "xor-int/2addr": { code: 0xb7, format: "12x", writes: "int", reads: ["int", "int"] },
  "shl-int/2addr": { code: 0xb8, format: "12x", writes: "int", reads: ["int", "int"] },
  "shr-int/2addr": { code: 0xb9, format: "12x", writes: "int", reads: ["int", "int"] },
  "ushr-int/2addr": { code: 0xba, format: "12x", writes: "int", reads: ["int", "int"] },
  "add-long/2addr": { code: 0xbb, format: "12x", writes: "long", reads: ["long", "long"] },
  "sub-long/2addr": { code: 0xbc, format: "12x", writes: "long", reads: ["long", "long"] },
  "mul-long/2addr": { code: 0xbd, format: "12x", writes: "long", reads: ["long", "long"] },
  "div-long/2addr": { code: 0xbe, format: "12x", writes: "long", reads: ["long", "long"], throws: true },
  "rem-long/2addr": { code: 0xbf, format: "12x", writes: "long", reads: ["long", "long"], throws: true },
  "and-long/2addr": { code: 0xc0, format: "12x", writes: "long", reads: ["long", "long"] },
  "or-long/2addr": { code: 0xc1, format: "12x", writes: "long", reads: ["long", "long"] },
  "xor-long/2addr": { code: 0xc2, format: "12x", writes: "long", reads: ["long", "long"] },
  "shl-long/2addr": { code: 0xc3, format: "12x", writes: "long", reads: ["long", "int"] },
  "shr-long/2addr": { code: 0xc4, format: "12x", writes: "long", reads: ["long", "int"] },
  "ushr-long/2addr": { code: 0xc5, format: "12x", writes: "long", reads: ["long", "int"] },
  "add-float/2addr": { code: 0xc6, format: "12x", writes: "float", reads: ["float", "float"] },
  "sub-float/2addr": { code: 0xc7, format: "12x", writes: "float", reads: ["float", "float"] },
  "mul-float/2addr": { code: 0xc8, format: "12x", writes: "float", reads: ["float", "float"] },
  "div-float/2addr": { code: 0xc9, format: "12x", writes: "float", reads: ["float", "float"] },
  "rem-float/2addr": { code: 0xca, format: "12x", writes: "float", reads: ["float", "float"] },
  "add-double/2addr": { code: 0xcb, format: "12x", writes: "double", reads: ["double", "double"] },
  "sub-double/2addr": { code: 0xcc, format: "12x", writes: "double", reads: ["double", "double"] },
  "mul-double/2addr": { code: 0xcd, format: "12x", writes: "double", reads: ["double", "double"] },
  "div-double/2addr": { code: 0xce, format: "12x", writes: "double", reads: ["double", "double"] },
  "rem-double/2addr": { code: 0xcf, format: "12x", writes: "double", reads: ["double", "double"] },
  "add-int/lit16": { code: 0xd0, format: "22s", writes: "int", reads: ["int"] },
  "rsub-int": { code: 0xd1, format: "22s", writes: "int", reads: ["int"] },
  "mul-int/lit16": { code: 0xd2, format: "22s", writes: "int", reads: ["int"] },
  "div-int/lit16": { code: 0xd3, format: "22s", writes: "int", reads: ["int"], throws: true },
  "rem-int/lit16": { code: 0xd4, format: "22s", writes: "int", reads: ["int"], throws: true },
  "and-int/lit16": { code: 0xd5, format: "22s", writes: "int", reads: ["int"] },
  "or-int/lit16": { code: 0xd6, format: "22s", writes: "int", reads: ["int"] },
  "xor-int/lit16": { code: 0xd7, format: "22s", writes: "int", reads: ["int"] },
  "add-int/lit8": { code: 0xd8, format: "22b", writes: "int", reads: ["int"] },
  "rsub-int/lit8": { code: 0xd9, format: "22b", writes: "int", reads: ["int"] },
  "mul-int/lit8": { code: 0xda, format: "22b", writes: "int", reads: ["int"] },
  "div-int/lit8": { code: 0xdb, format: "22b", writes: "int", reads: ["int"], throws: true },
  "rem-int/lit8": { code: 0xdc, format: "22b", writes: "int", reads: ["int"], throws: true },
  "and-int/lit8": { code: 0xdd, format: "22b", writes: "int", reads: ["int"] },
  "or-int/lit8": { code: 0xde, format: "22b", writes: "int", reads: ["int"] },
  "xor-int/lit8": { code: 0xdf, format: "22b", writes: "int", reads: ["int"] },
  "shl-int/lit8": { code: 0xe0, format: "22b", writes: "int", reads: ["int"] },
  "shr-int/lit8": { code: 0xe1, format: "22b", writes: "int", reads: ["int"] },
  "ushr-int/lit8": { code: 0xe2, format: "22b", writes: "int", reads: ["int"] },
  "invoke-polymorphic": { code: 0xfa, format: "45cc", pool: "method", throws: true },
  "invoke-polymorphic/range": { code: 0xfb, format: "4rcc", pool: "method", throws: true },
  "invoke-custom": { code: 0xfc, format: "35c", pool: "call-site", throws: true },
  "invoke-custom/range": { code: 0xfd, format: "3rc", pool: "call-site", throws: true },
  "const-method-handle": { code: 0xfe, format: "21c", writes: "object", pool: "method-handle", throws: true },
  "const-method-type": { code: 0xff, format: "21c", writes: "object", pool: "proto", throws: true },
} satisfies Record<string, Row>;

export type OpcodeName = keyof typeof ROWS;

type Folded<Name> = Name extends `${infer Base}/${string}` ? Base : Name extends `${string}-switch` ? "switch" : Name;

/** An opcode's name without its encoding: "add-int/lit8" and "add-int/2addr" are both "add-int". */
export type Operation = Folded<OpcodeName>;

export interface OpcodeSpec {
  readonly name: OpcodeName;
  readonly operation: Operation;
  readonly code: number;
  readonly format: Format;
  /** Length in 16-bit code units. */
  readonly units: number;
  /** The type put in register `a`. A check-cast writes nothing. */
  readonly writes: OperandType | undefined;
  /** The types of `b` and `c` if the opcode writes, else of `a`, `b` and `c`. Argument lists are not described. */
  readonly reads: readonly OperandType[];
  /** The pool that `index` points into. */
  readonly pool: Pool | undefined;
  readonly flow: Flow;
  readonly throws: boolean;
}

function toSpec(name: OpcodeName, row: Row): OpcodeSpec {
  const base = row.flow === "switch" ? "switch" : name.split("/")[0];
  return {
    name,
    // A property key is an interned string, which a `switch` compares by address instead of by content.
    operation: Object.keys({ [base]: true })[0] as Operation,
    code: row.code,
    format: row.format,
    units: Number(row.format[0]),
    writes: row.writes,
    reads: row.reads ?? [],
    pool: row.pool,
    flow: row.flow ?? "next",
    throws: row.throws ?? false,
  };
}

const specsByName = {} as Record<OpcodeName, OpcodeSpec>;
const specsByCode = new Array<OpcodeSpec | undefined>(256).fill(undefined);
for (const name of Object.keys(ROWS) as OpcodeName[]) {
  const spec = toSpec(name, ROWS[name]);
  specsByName[name] = spec;
  specsByCode[spec.code] = spec;
}

export const OPCODES: Readonly<Record<OpcodeName, OpcodeSpec>> = specsByName;

/** Indexed by an instruction's first byte; undefined for the 32 unused values. */
export const OPCODES_BY_CODE: readonly (OpcodeSpec | undefined)[] = specsByCode;

/** The first code unit of each table that is stored among the instructions. */
export const enum PayloadTag {
  PackedSwitch = 0x0100,
  SparseSwitch = 0x0200,
  ArrayData = 0x0300,
}

/** Whether an operand of this type takes a pair of registers. */
export function isWide(type: OperandType | undefined): boolean {
  return type === "wide" || type === "long" || type === "double";
}
