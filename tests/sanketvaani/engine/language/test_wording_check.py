"""The pairs are model-labelled."""

import pytest

from sanketvaani.engine.language.checks.wording import check_wording
from sanketvaani.engine.problems import Code, Problem

CHANGED = """
Take 1 tablet. | Take 2 tablets.
Take one tablet. | Take tablets.
Take a tablet. | Take tablets.
Keep it out of reach of children. | Keep it within reach of children.
Take a tablet. | Take two tablets.
Take half a tablet. | Take a tablet.
Give 5 mg. | Give 5 ml.
Give 50 µg. | Give 50 mg.
Give 5 ml of syrup. | Give 5 of syrup.
Give 2.5 ml. | Give 25 ml.
Give 15 mg/kg. | Give 15 mg.
Add a teaspoon of salt. | Add a tablespoon of salt.
Add 6 teaspoons of sugar. | Add 6 teaspoons of salt.
Eat 2 eggs. | Eat 2 bananas.
Take 2 tablets 3 times a day. | Take 3 tablets 2 times a day.
Take it twice daily. | Take it twice a week.
Take it once a day. | Take it twice a day.
Take it every 6 hours. | Take it for 6 hours.
Take it for 5 days. | Take it for 5 weeks.
Take 2 to 3 tablets. | Take 3 tablets.
Call 108. | Call 102.
Store at -20°C. | Store at 20°C.
Keep it at 38°C. | Keep it at 38°F.
Give 5 ml to children and 10 ml to adults. | Give 10 ml to children and 5 ml to adults.
Give 5 ml to children and 10 ml to adults. | Give adults 5 ml. Give children 10 ml.
Mix sugar 6 teaspoons with salt 1 teaspoon. | Mix sugar 1 teaspoon with salt 6 teaspoons.
Take 2 tablets in the morning and 1 at night. | Take 1 tablet in the morning and 2 at night.
Do not take more than 4 tablets. | Take more than 4 tablets.
Do not take more than 4 tablets. | Take 4 tablets.
Do not take more than 4 tablets. | Do not take 4 tablets.
Take at most 4 tablets. | Take at least 4 tablets.
It is for children under 5. | It is for children over 5.
Do not give aspirin. | Give aspirin.
Give water. | Never give water.
Avoid alcohol. | Drink alcohol.
Do not stop taking the medicine. | Do not take the medicine.
Do not stop taking the medicine. | Stop taking the medicine.
Do not crush or chew the tablet. | Do not crush the tablet. Chew it.
Do not crush or chew the tablet. | Do not crush the tablet.
Give water, but do not give milk. | Give milk, but do not give water.
Give paracetamol, not aspirin. | Give aspirin, not paracetamol.
Do not drive and do not swim. | Do not drive. Swim.
Take it with food. | Take it without food.
The water is unsafe. | The water is safe.
The water is safe. | The water is dangerous.
You must not fast. | You do not have to fast.
You must see a doctor. | You can see a doctor.
If you have a fever, take paracetamol. | Take paracetamol.
Take paracetamol. | Take paracetamol if you have a fever.
Go to hospital if the child has a fever. | Go to hospital unless the child has a fever.
If you vomit, drink water. | If you drink water, vomit.
If you have a fever or a rash, see a doctor. | If you have a fever, see a doctor.
If you have a fever or a rash, see a doctor. | If you have a fever and a rash, see a doctor.
Rest until the pain goes. | Rest when the pain goes.
Give only breast milk. | Give breast milk.
Take it before meals. | Take it after food.
Take it before meals. | Take it.
Wash your hands before you eat. | Eat. Then wash your hands.
Wash your hands before you eat. | Eat before you wash your hands.
Take iron before food and zinc after food. | Take iron after food and zinc before food.
Eat less salt. | Eat more salt.
Eat less salt. | Eat salt.
Eat more fruit and less sugar. | Eat less fruit and more sugar.
Increase the dose. | Reduce the dose.
Take paracetamol. | Take ibuprofen.
Ondansetron helps. | Domperidone helps.
Take amoxicillin. | Take the medicine.
Take the medicine. | Take aspirin.
Take paracetamol or ibuprofen. | Take paracetamol and ibuprofen.
Give vitamin A. | Give vitamin D.
Go to the clinic in Pune. | Go to the clinic in Delhi.
Come on Monday. | Come on Tuesday.
Take it in the morning. | Take it at night.
Come at 8 am. | Come at 8 pm.
Use cold water. | Use hot water.
Lie on your left side. | Lie on your right side.
Swallow the tablet. | Chew the tablet.
The dog bit the boy. | The boy bit the dog.
दिन में 2 गोली लें। | Take 3 tablets a day.
"""
EQUIVALENT = """
Take 2 tablets. | Take two pills.
Take 1 tablet. | Take a tablet.
Take ½ tablet. | Take half a tablet.
Administer 5 ml twice daily. | Give 5 millilitres 2 times a day.
Take it once daily. | Take it every day.
Take 2 tablets every 6 hours. | Every 6 hours, take 2 tablets.
Take 1 g. | Take 1000 mg.
Wait for 30 minutes. | Wait half an hour.
Continue for 7 days. | Keep going for one week.
Take 2-3 tablets. | Take 2 to 3 tablets.
Dial 108 immediately. | Call 108 now.
Do not exceed the stated dose. | Do not take more than the dose on the box.
Do not exceed 4 tablets in 24 hours. | Take at most 4 tablets a day.
Do not take more than 4 tablets. | Take no more than four tablets.
It is for children under 5 years. | It is for children younger than 5.
It is for people aged 60 or over. | It is for people who are at least 60 years old.
Take 2 tablets in the morning and 1 at night. | Take 1 tablet at night and 2 in the morning.
Give 5 ml to children and 10 ml to adults. | Give adults 10 ml. Give children 5 ml.
Avoid alcohol. | Don't drink alcohol.
Avoid driving. | Do not drive.
Smoking is prohibited. | Do not smoke.
Aspirin should not be given to children. | Never give aspirin to a child.
Do not crush or chew the tablet. | Do not crush the tablet. Do not chew it.
Do not consume contaminated food. | Do not eat bad food.
Do not stop taking the medicine. | Keep taking the medicine.
Discontinue the medication. | Stop the medicine.
The water is unsafe. | The water is not safe.
The child is unable to drink. | The child cannot drink.
Wash your hands to prevent infection. | Wash your hands. This stops infection.
Vaccines prevent measles. | Vaccines stop measles.
Do not take it unless a doctor tells you. | Take it only if a doctor tells you.
In case of fever, consult a physician. | If you have a fever, see a doctor.
Seek medical advice if symptoms persist. | If you are still sick, see a doctor.
If the child vomits, wait 10 minutes. | Wait ten minutes when the child vomits.
Patients with asthma should not take ibuprofen. | If you have asthma, do not take ibuprofen.
Wash your hands prior to eating. | Wash your hands before you eat.
Wash your hands before you eat. | First wash your hands. Then eat.
Wash your hands before you eat. | Eat after you wash your hands.
Take it after meals. | After food, take it.
Return after 2 days. | Come back 2 days later.
Reduce your salt intake. | Eat less salt.
You should rest. | Rest.
This may cause drowsiness. | This can make you sleepy.
Give ORS. | Give oral rehydration solution.
Paracetamol relieves pain. | Take paracetamol for pain.
Malaria is transmitted by mosquitoes. | Mosquitoes spread malaria.
Come at 8 am. | Come at 8 in the morning.
Maintain adequate hydration. | Drink enough water.
Age: 2 to 5 years; Dose: 5 ml | Give 5 ml to a child of 2 to 5 years.
दिन में 2 गोली लें। | Take 2 tablets a day.
"""


def _parse_pairs(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("original", "wording"), _parse_pairs(CHANGED))
def test_a_changed_meaning_is_a_problem_in_either_direction(original, wording):
    assert {problem.code for problem in check_wording(original, wording)} == {Code.MEANING}
    assert check_wording(wording, original)


@pytest.mark.parametrize(("original", "wording"), _parse_pairs(EQUIVALENT))
def test_an_equivalent_paraphrase_has_no_problem(original, wording):
    assert check_wording(original, wording) == []


def test_the_message_names_both_doses():
    expected = "The wording has “2 tablets” where the text has “1 tablet”."
    assert check_wording("Take 1 tablet", "Take 2 tablets") == [Problem(Code.MEANING, expected)]


def test_a_prohibiting_lead_in_negates_both_texts():
    assert check_wording("administer aspirin", "Do not give aspirin.", "Do not:") == []
    assert check_wording("administer aspirin", "Do not give aspirin.")
