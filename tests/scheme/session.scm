; Typed at the prompt, which must survive each error. "error" stands for the file and the line.
(define x
  20)
(+ x 22) ;> 42
"text" ;> "text"
(eval '(* x 2) (interaction-environment)) ;> 40
(/ 1 4) ;> 0.25

; The reader.
) (display "dropped") ;> error: read: this ) closes nothing
(1 . 2 3) ;> error: read: misplaced .
#\bogus ;> error: read: unknown character: #\bogus
[x] ;> error: read: unknown syntax: [x]
1/3 ;> error: fractions are not supported: 1/3
99999999999999999999 ;> error: integer overflow: 99999999999999999999

; Syntax.
(define (f)
  (if)) ;> error: if: bad syntax: (if)
(let ((a)) a) ;> error: let: bad syntax: (a)
(lambda (a a) a) ;> error: a is bound twice
(lambda (1) 1) ;> error: lambda: bad syntax: 1
() ;> error: procedure call: bad syntax: ()
(list if) ;> error: if is syntax, not a variable
(lambda () (if 1 (define y 2))) ;> error: define: a definition cannot be an expression
(cond (else 1) (2)) ;> error: cond: else must be the last clause
(define-syntax one (syntax-rules () ((_ a) (car a))))
(one) ;> error: one: bad syntax: (one)
(one 1) ;> error: car: expected a pair, got 1
(import (srfi 1)) ;> error: import: (srfi 1) is not supported

; Variables.
(let ((a 1)
      (b
       nowhere)) ;> error: unbound variable: nowhere
  a)
(set! nowhere 1) ;> error: unbound variable: nowhere
(letrec ((a b) (b 1)) a) ;> error: b is used before its definition

; Types and arity.
(define (second items)
  (car (cdr items))) ;> error: car: expected a pair, got ()
(second '(1))
(second) ;> error: second: expected 1 argument, got 0
(cons 1 2 3) ;> error: cons: expected 2 arguments, got 3
(x 1) ;> error: not a procedure: 20
(+ 1 "2") ;> error: +: expected a number, got "2"
(apply + 1) ;> error: apply: expected a list, got 1
(vector-ref (vector 1) -1) ;> error: vector-ref: index -1 is out of range
(vector-copy! (vector 1) 0 (vector 1 2)) ;> error: vector-copy!: 2 elements do not fit there
(substring "abc" 2 1) ;> error: substring: index 2 is out of range
(deq! (make-q)) ;> error: deq!: the queue is empty
(define-record-type box (make-box content) box? (content unbox))
(unbox 1) ;> error: expected a record of type box, got 1
(define ring (list 1))
(set-cdr! ring ring)
(list? ring) ;> #f
(display ring) ;> error: display: cannot print a circular list

; Arithmetic.
(define largest (+ (expt 2 60) (- (expt 2 60) 1)))
largest ;> 2305843009213693951
(+ largest 1) ;> error: +: integer overflow
(* largest largest) ;> error: *: integer overflow
(- (- -1 largest)) ;> error: -: integer overflow
(quotient (- -1 largest) -1) ;> error: quotient: integer overflow
(exact 1e30) ;> error: exact: integer overflow
(modulo 1 0) ;> error: modulo: division by zero
(sqrt -4) ;> error: sqrt: the result for -4 is not a real number

; Control and limits.
(error "no good:" 'a "b") ;> error: no good: a "b"
(raise 'up) ;> error: uncaught exception: up
(with-exception-handler list (lambda () (raise 1))) ;> error: an exception handler returned from 1
((call/cc values) 1) ;> error: a continuation can only escape, and its call/cc has returned
(define (deep) (+ 1 (deep))) (deep) ;> error: recursion is too deep
(make-vector largest) ;> error: out of memory
(make-string (expt 2 46)) ;> error: out of memory
x ;> 20
