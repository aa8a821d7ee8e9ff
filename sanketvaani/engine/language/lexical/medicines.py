"""Recognise medicine names, from a list and from the suffixes of international drug names."""

from sanketvaani.engine.language.lexical.word_classes import make_word_set

_NAMES = make_word_set(
    """aspirin paracetamol ibuprofen insulin morphine codeine quinine heparin warfarin penicillin adrenaline
    dopamine cortisol estrogen oestrogen testosterone steroid antibiotic antacid antiseptic antidepressant
    antihistamine analgesic painkiller laxative sedative anesthetic anaesthetic anesthesia anaesthesia vaccine
    contraceptive chemotherapy opium opioid cocaine heroin cannabis marijuana nicotine caffeine ors saline
    glucose oxygen vitamin iron zinc calcium iodine lithium magnesium potassium sodium fluoride folate folic
    acetaminophen artesunate artemether atropine carbamazepine chlorhexidine chloramphenicol clopidogrel
    dapsone diazepam digoxin epinephrine ethambutol fentanyl isoniazid methadone methotrexate misoprostol
    naloxone naproxen nitrofurantoin oxytocin phenobarbital phenobarbitone phenytoin rifampicin sertraline
    tramadol trimethoprim valproate crocin dolo calpol disprin combiflam"""
)
_SUFFIXES = tuple(
    make_word_set(
        """cillin mycin micin cycline floxacin azole ovir avir ivir olol opril april ipril sartan statin
        dipine formin profen fenac amol caine azepam tidine izine quine asone olone isone terol umab imab
        tinib oxetine parin setron mectin semide thiazide zolam gliptin gliflozin glitazone peridone
        peramide inamide clamide epiride clazide thyroxine tadine niramine triptyline lukast triptan vudine
        pentin coxib fixime riaxone taxime alexin kacin"""
    )
)


def is_medicine(word: str) -> bool:
    """Return whether the lower-case `word` names a medicine or a class of them."""
    singular = word.removesuffix("s")
    return word in _NAMES or singular in _NAMES or singular.endswith(_SUFFIXES)
