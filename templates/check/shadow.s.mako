# A copy of a program's machine code, with probes between its instructions. It uses the program's own data.

.set SLOTS, ${hex(slots_address)}
.set SAVED_RAX, SLOTS + 8 * ${probe_count}
.set SAVED_RCX, SAVED_RAX + 8
.set TARGET, SAVED_RCX + 8

# Runs an instruction that leaves a value in rax. The slot counts these values, and keeps a CRC of them.
# No register, no flag and nothing on the stack is changed.
.macro probe slot, load:vararg
    mov %rax, SAVED_RAX
    \load
    mov %rcx, SAVED_RCX
    mov SLOTS + 8 * \slot, %ecx
    crc32 %rax, %rcx
    mov %ecx, SLOTS + 8 * \slot
    mov SLOTS + 8 * \slot + 4, %ecx
    lea 1(%rcx), %ecx
    mov %ecx, SLOTS + 8 * \slot + 4
    mov SAVED_RCX, %rcx
    mov SAVED_RAX, %rax
.endm

.macro condition code
    mov $0, %eax
    set\code %al
.endm

.macro indirect transfer, operand:vararg
    mov %rax, SAVED_RAX
    mov \operand, %rax
    mov %rax, TARGET
    mov SAVED_RAX, %rax
    \transfer dispatch
.endm

# The entry: calls the copy of the function that is its argument.
    indirect jmp, %rdi

# Jumps to the copy of TARGET. A target outside the program, such as memcpy, runs uninstrumented.
dispatch:
    lea -128(%rsp), %rsp
    pushf
    push %rax
    mov TARGET, %rax
    sub $${hex(start)}, %rax
    cmp $${hex(end - start)}, %rax
    jb 1f
% for line in argument_probes:
    ${line}
% endfor
    jmp 2f
1:  mov copies(, %rax, 4), %eax
    mov %rax, TARGET
2:  pop %rax
    popf
    lea 128(%rsp), %rsp
    jmp *TARGET

% for address, lines in code.items():
.L${f"{address:x}"}: ${"; ".join(lines)}
% endfor

# The address of each instruction's copy, by the offset of the original.
copies:
% for address in code:
.org copies + ${4 * (address - start)}; .long .L${f"{address:x}"}
% endfor
